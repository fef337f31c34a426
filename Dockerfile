FROM python:3.11-slim-bookworm

# The apps bring their own typeface. These cover what it lacks, such as text typed in other scripts.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        chromium-headless-shell fonts-dejavu-core fonts-noto-cjk fonts-noto-color-emoji tini \
    && rm -rf /var/lib/apt/lists/*

COPY . /tmp/tellerbox
RUN pip install --no-cache-dir --constraint /tmp/tellerbox/constraints.txt \
        '/tmp/tellerbox[openenv,postgres]' \
    && rm -rf /tmp/tellerbox

# A Hugging Face Space runs as user 1000, and expects port 7860.
RUN useradd --create-home --uid 1000 tellerbox
USER tellerbox
WORKDIR /home/tellerbox
ENV PYTHONUNBUFFERED=1 \
    TELLERBOX_ALLOWED_HOSTS=*.hf.space
EXPOSE 7860 8000

HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:7860/health')"]

# tini reaps Chromium's processes. The server asks for TELLERBOX_TOKEN if that is set.
ENTRYPOINT ["tini", "--"]
CMD ["tellerbox", "serve", "--host", "0.0.0.0", "--public", "--openenv"]
