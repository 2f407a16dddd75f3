const { verdict, word, also, ranking } = signscribe.parts(element);

signscribe.on("recognize", (message) => {
  const { waiting, watching, error, reason, signs = [], confident, preview } = message;
  if (preview && word.textContent) return;
  if (waiting) signscribe.say(verdict, "Looking at the clip…");
  else if (watching) signscribe.say(verdict, "Make one sign, and then lower your hands.");
  else if (error || reason) signscribe.say(verdict, error || reason, "problem");
  else signscribe.say(verdict, confident ? "This sign is" : "Not sure. The best guess is");
  word.textContent = signs[0]?.gloss ?? "";
  also.textContent = signs[0]?.also.length ? `Signed alike: ${signs[0].also.join(", ")}` : "";
  ranking.replaceChildren(signscribe.ranking(signs));
  if (!waiting && !watching) element.scrollIntoView({ block: "nearest" }); // on a phone
});
