// Added to the operator's page by recorder.py: notes when input came, and when frames were drawn.
(() => {
  let input, blobs, drawn;
  for (const type of ["pointermove", "pointerup", "keydown", "wheel"]) {
    addEventListener(type, (event) => ([input, blobs, drawn] = [event.timeStamp, [], []]), true);
  }
  const decode = createImageBitmap.bind(window);
  window.createImageBitmap = async (blob) => Object.assign(await decode(blob), { blob });
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (image, ...at) {
    drawImage.call(this, image, ...at);
    blobs?.push(image.blob);
    drawn?.push(performance.now());
  };

  async function pixels(blob) {
    const image = await decode(blob);
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
  }

  // Milliseconds from the last input to the first frame that shows its whole result.
  window.latency = async () => {
    while (!drawn.length || performance.now() - drawn.at(-1) < 500) await new Promise((done) => setTimeout(done, 100));
    const frames = await Promise.all(blobs.map(pixels));
    const last = frames.at(-1);
    return drawn[frames.findIndex((frame) => frame.every((pixel, at) => pixel === last[at]))] - input;
  };
})();
