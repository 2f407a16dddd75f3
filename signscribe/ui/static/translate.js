const { make, percent, say, wordLink } = signscribe;
const parts = signscribe.parts(element);
const SURE = 0.6;

function chip({ gloss, score }) {
  const link = wordLink(gloss, score < SURE ? "chip unsure" : "chip");
  link.append(make("span", { className: "note" }, percent(score)));
  return link;
}

const sentence = ({ text, signs }) =>
  make(
    "div",
    {},
    make("p", { className: "headline", style: "font-size: 1.9rem" }, text),
    make("div", { className: "row", role: "group", ariaLabel: "The signs behind it" }, ...signs.map(chip)),
  );

signscribe.on("translate", ({ recording, waiting, error, reason, sentences = [] }) => {
  if (recording) say(parts.status, "Recording. Stop the camera when you have finished.");
  else if (waiting) say(parts.status, "Translating… The very first time takes a minute or two.");
  else if (error || reason) say(parts.status, error || reason, "problem");
  else say(parts.status, "Check the English against the signs below it, as each was read alone.");
  parts.sentences.replaceChildren(...sentences.map(sentence));
});
