// Hands the server's latest answer, and the means to reply, to controls.js.
export default function ({ data, setStateValue }) {
  const links = (window.causalDemoLinks ??= {});
  const link = (links[data.scope] = { ...data, send: (draft) => setStateValue("draft", draft) });
  window.dispatchEvent(new CustomEvent("causal-demo:answer", { detail: link }));
  return () => {
    if (links[data.scope] === link) delete links[data.scope];
  };
}
