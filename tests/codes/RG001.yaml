# raygate check
