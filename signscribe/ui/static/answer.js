// Shows ranked words. Each word leads to its entry in the dictionary.
signscribe.lookUp = (word) => {
  signscribe.wanted = word; // for a dictionary that has yet to load
  signscribe.openTab("Dictionary");
  signscribe.emit("look up", word);
};

signscribe.wordLink = (word, className = "link") =>
  signscribe.make(
    "button",
    { className, title: `See ${word} in the dictionary`, onclick: () => signscribe.lookUp(word) },
    word,
  );

signscribe.percent = (score) => (score < 0.005 ? "<1%" : `${Math.round(score * 100)}%`);

signscribe.ranking = (signs) => {
  const { make, percent, wordLink } = signscribe;
  const row = ({ gloss, score }) => {
    const bar = make("span", { className: "bar" }, make("span", { style: `width:${score * 100}%` }));
    return make("li", {}, wordLink(gloss), bar, make("span", {}, percent(score)));
  };
  return make("ol", { className: "ranking" }, ...signs.map(row));
};
