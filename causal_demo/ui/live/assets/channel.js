// Hands the server's latest answer, and the means to reply, to draft.js.
export default function ({ data, setStateValue }) {
  const channels = (window.causalDemoChannels ??= {});
  const send = (draft) => setStateValue("draft", draft);
  const channel = { ...JSON.parse(data), path: location.pathname, send };
  channels[channel.scope] = channel;
  window.dispatchEvent(new CustomEvent("causal-demo:answer", { detail: channel }));
  return () => {
    if (channels[channel.scope] === channel) delete channels[channel.scope];
  };
}
