// Hands the server's latest answer, and the means to reply, to draft.js.
export default function ({ data, setStateValue }) {
  const links = (window.causalDemoLinks ??= {});
  const send = (draft) => setStateValue("draft", draft);
  const link = { ...JSON.parse(data), path: location.pathname, send };
  links[link.scope] = link;
  window.dispatchEvent(new CustomEvent("causal-demo:answer", { detail: link }));
  return () => {
    if (links[link.scope] === link) delete links[link.scope];
  };
}
