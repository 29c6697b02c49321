// Runs in the page around an embed's iframe, and gives the iframe the height of its content.
(() => {
  const frames = () =>
    /** @type {HTMLIFrameElement[]} */ ([...document.querySelectorAll("iframe[data-wattsheet]")]);

  addEventListener("message", (event) => {
    const height = event.data?.wattsheetHeight;
    const frame = frames().find((frame) => frame.contentWindow === event.source);
    if (!frame || !Number.isFinite(height)) return;
    frame.style.boxSizing = "content-box";
    frame.style.height = `${height}px`;
  });
  for (const frame of frames()) frame.contentWindow?.postMessage("wattsheet-height?", "*");
})();
