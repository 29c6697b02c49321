// Runs in an embed's iframe, and tells the page around it how tall it is.
(() => {
  function report() {
    parent.postMessage({ wattsheetHeight: Math.ceil(document.body.getBoundingClientRect().height) }, "*");
  }

  new ResizeObserver(report).observe(document.body);
  // The page's script may start after the first report, and then asks.
  addEventListener("message", (event) => {
    if (event.source === parent && event.data === "wattsheet-height?") report();
  });
})();
