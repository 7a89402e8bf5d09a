"""Usage: completion.py URL KEY ROOT. Prints each piece of an answer and its time."""

import json
import ssl
import sys
import time

import openai

url, key, root = sys.argv[1:]
http = openai.DefaultHttpxClient(verify=ssl.create_default_context(cafile=root))
client = openai.OpenAI(base_url=url, api_key=key, http_client=http, max_retries=0)
question = [{"role": "user", "content": "Count."}]
try:
    stream = client.chat.completions.create(model="m", messages=question, stream=True)
    pieces = [[it.choices[0].delta.content, time.monotonic()] for it in stream]
    print("result:", json.dumps(pieces))
except openai.APIStatusError as error:
    print("result:", error.status_code)
