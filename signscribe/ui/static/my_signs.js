const { ask, keep, make, recall, say } = signscribe;
const parts = signscribe.parts(element);
const MAX_FILE_BYTES = 10e6;

const stored = () => recall("signs")?.signs ?? [];

function row({ name, examples }) {
  const onclick = () => {
    if (!confirm(`Forget the sign for “${name}”?`)) return;
    const signs = stored().filter((sign) => sign.name !== name);
    update({ signs: { ...recall("signs"), signs } }, `“${name}” is forgotten.`);
  };
  const count = make("span", { className: "note" }, `${examples.length} of ${props.most} recordings`);
  const forget = make("button", { className: "button", ariaLabel: `Forget ${name}`, onclick }, "Forget");
  return make("li", {}, make("strong", {}, name), count, forget);
}

function showSigns() {
  parts.signs.replaceChildren(...stored().map(row));
  parts.empty.hidden = stored().length > 0;
  parts.save.disabled = !stored().length;
}

function update({ error, signs }, success) {
  if (error) say(parts.status, error, "problem");
  else if (keep("signs", signs)) say(parts.status, success, "good");
  else say(parts.status, "This browser cannot store your signs: save them to a file.", "problem");
  showSigns();
}

const camera = signscribe.camera(parts.camera, {
  label: "Record this sign",
  purpose: "teach",
  onChange(on) {
    parts.name.disabled = on;
    if (on && parts.name.value.trim()) say(parts.status, "Sign it once, and then lower your hands.");
    else if (on) {
      camera.stop("First type what the sign means.");
      parts.name.focus();
    }
  },
  // One recording a press, so that reaching for the mouse is never taken for the sign.
  async onSign(_, token) {
    const name = parts.name.value.trim();
    const reply = await ask("teach", { camera: token, name, signs: signscribe.choices().signs }, server);
    camera.stop();
    update(reply, `✓ Learned “${name}”. Recording it ${props.most} times works best.`);
  },
});

parts.name.maxLength = props.longest;
parts.save.onclick = () => signscribe.download("my-signs.json", JSON.stringify(recall("signs")));
parts.load.onclick = () => parts.file.click();
parts.file.onchange = async () => {
  const [file] = parts.file.files;
  if (!file) return;
  const request = { signs: signscribe.choices().signs };
  const reply =
    file.size > MAX_FILE_BYTES
      ? { error: "That file is too large to be a signs file" }
      : await ask("load_file", { ...request, text: await file.text() }, server);
  parts.file.value = "";
  update(reply, "✓ The file's signs were added.");
};
showSigns();
