"""Serves SmolVLM-256M-Instruct as an OpenAI-compatible chat endpoint, on one CPU thread.

It needs `torch`, `transformers`, `pillow` and `flask`, and none of Tellerbox. See docs/models.md.
"""

import base64
import io
import sys
import time
from typing import Any

import torch
from flask import Flask, request
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
MOST_TOKENS = 64

torch.set_num_threads(1)
# Unsplit, a screenshot is one tile of 512 pixels, in place of thirteen.
processor = AutoProcessor.from_pretrained(MODEL, do_image_splitting=False)
model = AutoModelForImageTextToText.from_pretrained(MODEL, dtype=torch.float32)
app = Flask(__name__)


@app.post("/v1/chat/completions")
def complete() -> dict[str, Any]:
    messages, images = request.get_json()["messages"], []
    for message in messages:
        if isinstance(message["content"], str):
            message["content"] = [{"type": "text", "text": message["content"]}]
        for part in message["content"]:
            if part["type"] == "image_url":
                data = base64.b64decode(part.pop("image_url")["url"].partition(",")[2])
                images.append(Image.open(io.BytesIO(data)).convert("RGB"))
                part["type"] = "image"
    prompt = processor.apply_chat_template(messages, add_generation_prompt=True)
    inputs = processor(text=prompt, images=images or None, return_tensors="pt")
    read = inputs["input_ids"].shape[1]
    written = model.generate(**inputs, max_new_tokens=MOST_TOKENS, do_sample=False)[0, read:]
    text = processor.decode(written, skip_special_tokens=True).strip()
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text},
        "finish_reason": "length" if len(written) == MOST_TOKENS else "stop",
    }
    return {
        "id": "smolvlm",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": MODEL,
        "choices": [choice],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": len(written),
            "total_tokens": read + len(written),
        },
    }


if __name__ == "__main__":
    app.run("127.0.0.1", int(sys.argv[1]), threaded=False)
