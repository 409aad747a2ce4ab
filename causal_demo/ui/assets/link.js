// Hands the server's latest answer, and the means to reply, to controls.js.
export default function ({ data, setStateValue }) {
  const link = { ...data, send: (draft) => setStateValue("draft", draft) };
  window.causalDemoLink = link;
  window.dispatchEvent(new Event("causal-demo:answer"));
  return () => {
    if (window.causalDemoLink === link) window.causalDemoLink = null;
  };
}
