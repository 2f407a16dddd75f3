const { ask, keep, make, recall, say } = signscribe;
const parts = signscribe.parts(element);
const showFigure = signscribe.figure(parts.figure);
const PRAISE_MS = 1800; // before the next word
const learned = new Set(recall("learned") ?? []);
let [current, advancing] = [null, null];

const list = () => props.lists[parts.list.value];

function showProgress() {
  keep("learned", [...learned]);
  const done = list().filter((word) => learned.has(word)).length;
  say(parts.count, `${done} of ${list().length} matched`, done === list().length ? "good" : "");
  list().forEach((word, index) => {
    const chip = parts.words.children[index];
    chip.textContent = learned.has(word) ? `✓ ${word}` : word;
    chip.ariaPressed = String(word === current);
    chip.classList.toggle("unsure", !learned.has(word));
  });
}

async function offer(word) {
  clearTimeout(advancing);
  [current, advancing] = [word, null];
  parts.word.textContent = word;
  say(parts.verdict, "Sign this word, and then lower your hands.");
  showProgress();
  const { error, figure } = await ask("look_up", { word });
  if (error) say(parts.verdict, error, "problem");
  if (word === current) showFigure(word, parts.helping.checked ? figure : null);
}

function next() {
  const after = list().indexOf(current) + 1;
  const coming = [...list().slice(after), ...list().slice(0, after)];
  offer(coming.find((word) => !learned.has(word)) ?? coming[0]);
}

function startList() {
  const chip = (word) => make("button", { className: "chip", onclick: () => offer(word) });
  parts.words.replaceChildren(...list().map(chip));
  current = null;
  next();
}

signscribe.camera(parts.camera, {
  label: "Start practising",
  purpose: "practice",
  async onSign(_, camera) {
    const word = current;
    if (advancing || !(await signscribe.judge(parts.verdict, word, camera))) return;
    learned.add(word);
    showProgress();
    advancing = setTimeout(next, PRAISE_MS);
  },
});

parts.list.append(...Object.keys(props.lists).map((title) => make("option", {}, title)));
parts.list.onchange = startList;
parts.next.onclick = next;
parts.helping.onchange = () => offer(current);
parts.reset.onclick = () => {
  list().forEach((word) => learned.delete(word));
  startList();
};
startList();
