// All that our scripts know of Streamlit's page beyond its documentation. At start-up,
// streamlit_internals.py looks for these names in Streamlit's own scripts.

const streamlit = {
  downloadButton: ".stDownloadButton button",

  isRunning: () => document.querySelector(".stApp")?.getAttribute("data-test-script-state") === "running",

  isConnected: () => document.querySelector(".stApp")?.getAttribute("data-test-connection-state") === "CONNECTED",

  onReconnection(listener) {
    const observer = new MutationObserver(() => streamlit.isConnected() && listener());
    observer.observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });
  },

  scrollToTop: () => document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0),

  // Streamlit does not notice this, so nothing reruns.
  replaceAddress: (url) => history.replaceState(history.state, "", url),

  // Streamlit takes this for Back or Forward, and changes the page without a full reload.
  openPage(url) {
    history.pushState({}, "", url);
    window.dispatchEvent(new PopStateEvent("popstate"));
    streamlit.scrollToTop();
  },

  // The row of a chart's table that a drawn mark stands for.
  datumOf: (mark) => mark.__data__.datum,

  // The Vega view of a part's chart, counted from 0. If it is out of reach, setting a frame
  // in it throws, and the drag goes on by reruns.
  chartView(part, place) {
    // A chart that is shown as a table keeps its place, and has no marks.
    return streamlit.viewOf(part.querySelectorAll("svg.marks, .stDataFrame")[place]);
  },

  // The views of all the charts that are drawn and within reach.
  chartViews: () => [...document.querySelectorAll("svg.marks")].map(streamlit.viewOf).filter(Boolean),

  // Streamlit keeps the view to itself, but each drawn mark leads back to it.
  viewOf: (drawn) => drawn.querySelector(".role-mark > *")?.__data__?.mark?.group?.context?.dataflow,
};
