// The settled values. They are kept in the address, unless they are a visitor's own.

const address = {
  defaults: {},
  unlisted: null, // For private settings, what stands in for the address: { owner, values }.
  rememberedAs: null, // Where on the shelf the values lie, if they outlast a visit to another page.

  belongTo({ defaults, owner, kind, isRemembered }) {
    this.rememberedAs = isRemembered ? `values:${kind}` : null;
    this.defaults = defaults;
    if (owner !== this.unlisted?.owner) this.unlisted = owner ? { owner, values: {} } : null;
  },

  read() {
    if (this.unlisted) return { ...this.unlisted.values };
    const given = [...new URLSearchParams(location.search)];
    return Object.fromEntries(given.filter(([name]) => Object.hasOwn(this.defaults, name)));
  },

  // An address that names no settings gets those of the last visit. Returns whether it did.
  recall() {
    const last = this.rememberedAs && !Object.keys(this.read()).length && shelf.get(this.rememberedAs);
    if (last) this.write(last);
    this.remember();
    return Object.keys(last || {}).length > 0;
  },

  remember() {
    if (this.rememberedAs) shelf.put(this.rememberedAs, this.read());
  },

  // A value of null removes its name.
  write(changes) {
    if (!this.unlisted) {
      const href = this.withChanges(location.href, changes);
      if (href !== location.href) streamlit.replaceAddress(href);
      return;
    }
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) delete this.unlisted.values[name];
      else if (Object.hasOwn(this.defaults, name)) this.unlisted.values[name] = String(value);
    }
  },

  replace(values) {
    const url = new URL(location.href);
    const place = [...url.searchParams].filter(([name]) => ["tab", "lesson", "step", "room"].includes(name));
    url.search = new URLSearchParams([...Object.entries(values), ...place]);
    streamlit.replaceAddress(url);
  },

  dropRejected(rejected) {
    const given = new URLSearchParams(location.search);
    const junk = Object.keys(rejected).filter((name) => given.getAll(name).includes(rejected[name]));
    this.write(Object.fromEntries(junk.map((name) => [name, null])));
  },

  withChanges(href, changes) {
    const url = new URL(href);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || String(value) === String(this.defaults[name])) url.searchParams.delete(name);
      else url.searchParams.set(name, value);
    }
    return url.href;
  },
};
