"""Prints nothing for more than two minutes."""

import time

print("quiet from now on", flush=True)
time.sleep(125)
print('result: "heard"')
