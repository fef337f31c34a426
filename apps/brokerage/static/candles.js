// The candlestick chart's crosshair and drag-to-zoom. The server draws the chart itself.
(() => {
  const parsed = new WeakMap();
  let drag;
  memory.keep();

  function locate(chart, event) {
    if (!parsed.has(chart)) parsed.set(chart, JSON.parse(chart.dataset.bars));
    const bars = parsed.get(chart);
    const box = chart.getBoundingClientRect();
    const at = Math.floor(((event.clientX - box.left) / box.width) * bars.length);
    const height = Math.min(Math.max((box.bottom - event.clientY) / box.height, 0), 1);
    return { bars, height, at: Math.min(Math.max(at, 0), bars.length - 1) };
  }

  addEventListener("pointermove", (event) => {
    const chart = drag?.chart ?? event.target.closest?.(".candles");
    for (const hair of document.querySelectorAll(".hair-x, .hair-y")) hair.hidden = !chart;
    if (!chart) return;
    const { bars, at, height } = locate(chart, event);
    const [low, high] = [Number(chart.dataset.low), Number(chart.dataset.high)];
    const percent = (index) => `${(index * 100) / bars.length}%`;
    chart.querySelector(".hair-x").style.left = percent(at + 0.5);
    chart.querySelector(".hair-y").style.bottom = `${height * 100}%`;
    chart.querySelector(".hair-y span").textContent = (low + height * (high - low)).toFixed(2);
    const readout = document.querySelector(".readout");
    readout.textContent = bars[at].text;
    readout.dataset.fact = bars[at].fact;
    if (!drag) return;
    const { style } = chart.querySelector(".span");
    [style.left, style.width] = [percent(Math.min(at, drag.from)), percent(Math.abs(at - drag.from) + 1)];
  });

  addEventListener("pointerdown", (event) => {
    const chart = event.target.closest(".candles");
    if (chart && !event.button) drag = { chart, from: locate(chart, event).at };
  });

  addEventListener("pointerup", (event) => {
    if (!drag) return;
    const { bars, at } = locate(drag.chart, event);
    const [first, last] = [Math.min(at, drag.from), Math.max(at, drag.from)];
    drag.chart.querySelector(".span").style.width = 0;
    drag = null;
    if (last - first >= 2) tellerbox.visit(`${location.pathname}?start=${bars[first].start}&end=${bars[last].end}`);
  });
})();
