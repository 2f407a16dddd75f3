const { verdict, word, ranking } = signscribe.parts(element);

signscribe.on("recognize", ({ waiting, error, reason, signs = [], confident, preview }) => {
  if (preview && word.textContent) return;
  if (waiting) signscribe.say(verdict, "Looking at the clip…");
  else if (error || reason) signscribe.say(verdict, error || reason, "problem");
  else signscribe.say(verdict, confident ? "This sign is" : "Not sure. The best guess is");
  word.textContent = signs[0]?.gloss ?? "";
  ranking.replaceChildren(signscribe.ranking(signs));
});
