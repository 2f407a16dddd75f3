// What the tabs share: messages, the visitor's choices, and small pieces of the page.
const signscribe = (window.signscribe = {});
const messages = new EventTarget();
const choices = {};

signscribe.emit = (name, detail) => messages.dispatchEvent(new CustomEvent(name, { detail }));
signscribe.on = (name, listener) => messages.addEventListener(name, (e) => listener(e.detail));

// Kept in this browser only. Where storage is forbidden or full, until the page closes.
const unsaved = {};
signscribe.recall = (key) => {
  try {
    return unsaved[key] ?? JSON.parse(localStorage.getItem(`signscribe.${key}`));
  } catch {
    return null;
  }
};
signscribe.keep = (key, value) => {
  try {
    localStorage.setItem(`signscribe.${key}`, JSON.stringify(value));
    delete unsaved[key];
    return true;
  } catch {
    unsaved[key] = value;
    return false;
  }
};

signscribe.choose = (name, value) => {
  choices[name] = value;
  document.body.dataset.wordList = choices.word_list;
  signscribe.emit("choice");
};

signscribe.choices = () => {
  const { model = null, word_list = "all", own_words = "" } = choices;
  const signs = signscribe.recall("signs");
  return { model, word_list, own_words, signs: signs ? JSON.stringify(signs) : "" };
};

// Gradio reports a cancelled upload as a failed one.
const cancelled = new Set();
signscribe.submit = (name, video) => {
  cancelled.delete(name);
  signscribe.emit(name, { waiting: true });
  return [video, ...Object.values(signscribe.choices())];
};
signscribe.cancel = (name) => {
  cancelled.add(name);
  signscribe.emit(name, { error: "Cancelled." });
};
signscribe.fail = (name) => {
  if (!cancelled.has(name)) signscribe.emit(name, { error: "The app is too busy, or could not read that. Try again." });
};

// Children that are strings become text, never markup.
signscribe.make = (tag, properties = {}, ...children) => {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
};

// A widget's elements, by their data-part names.
signscribe.parts = (element) =>
  Object.fromEntries([...element.querySelectorAll("[data-part]")].map((n) => [n.dataset.part, n]));

signscribe.download = (name, text) => {
  const href = URL.createObjectURL(new Blob([text]));
  signscribe.make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
};

// Calls a function of services.py, or of a widget's own `server`.
// A lost connection reads like any other error.
const services = new Promise((connect) => (signscribe.connect = (server) => connect({ server })));
signscribe.ask = async (name, request, server = null) => {
  const reply = await (server ?? (await services).server)[name](request).catch(() => null);
  return reply && typeof reply === "object" && !reply.detail
    ? reply
    : { error: "The app cannot be reached. Is it still running?" };
};

signscribe.say = (node, text, kind = "") => {
  if (node.textContent !== text) node.textContent = text;
  node.dataset.kind = kind;
};

signscribe.openTab = (title) =>
  [...document.querySelectorAll("[role=tab], .overflow-dropdown button")]
    .find((tab) => tab.textContent.trim() === title)
    ?.click();
