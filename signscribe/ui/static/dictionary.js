const { ask, make, say, wordLink } = signscribe;
const parts = signscribe.parts(element);
const showFigure = signscribe.figure(parts.figure);
const words = new Set(props.words);
let latest = null;

async function lookUp(query) {
  latest = query;
  const { error, word, figure, signers, alike } = await ask("look_up", { word: query });
  if (query !== latest) return;
  const taught = signscribe.recall("signs")?.signs.some(({ name }) => name === query);
  say(parts.problem, error && taught ? `“${query}” is one of your own signs.` : (error ?? ""), "problem");
  if (error) return;
  say(parts.verdict, "");
  parts.word.textContent = word;
  parts.origin.textContent = `The average of ${signers} signers. It shows no facial expression, which is part of many signs, and your region may sign the word differently.`;
  parts.alike.replaceChildren("Looks like", ...alike.map((other) => wordLink(other, "chip")));
  showFigure(word, figure);
}

parts.suggestions.append(...[...words].map((value) => make("option", { value })));
parts.query.onchange = () => words.has(parts.query.value) && lookUp(parts.query.value);
parts.search.onsubmit = (event) => {
  event.preventDefault();
  lookUp(parts.query.value);
};
signscribe.on("look up", (word) => lookUp((parts.query.value = word)));
signscribe.camera(parts.camera, {
  label: "Try it with the camera",
  purpose: "practice",
  folded: true,
  onSign: (_, camera) => signscribe.judge(parts.verdict, parts.word.textContent, camera),
});
lookUp(signscribe.wanted ?? "milk");
