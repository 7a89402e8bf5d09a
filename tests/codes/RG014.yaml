# raygate render -n a
