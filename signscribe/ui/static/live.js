const { make, percent, say, wordLink } = signscribe;
const parts = signscribe.parts(element);
const words = []; // each with its segment's fields, and the chip that shows it
let selected = null;

const text = () => words.map((word) => word.gloss).join(" ");

function label(word) {
  word.chip.textContent = word.confident ? word.gloss : `${word.gloss}?`;
  word.chip.classList.toggle("unsure", !word.confident);
}

function alternative(word, { gloss, score }) {
  const onclick = () => {
    Object.assign(word, { gloss, confident: true });
    label(word);
    select(word);
    word.chip.focus();
  };
  const chip = { className: "chip", ariaPressed: String(gloss === word.gloss), onclick };
  return make("button", chip, `${gloss} ${percent(score)}`);
}

function select(word) {
  selected?.chip.setAttribute("aria-pressed", "false");
  word?.chip.setAttribute("aria-pressed", "true");
  selected = word;
  parts.details.hidden = !word;
  for (const name of ["undo", "clear", "copy", "speak"]) parts[name].disabled = !word;
  say(parts.status, "");
  say(parts.help, word ? "Choose a word to correct it. A ? means not sure." : "Words appear here.");
  if (!word) return;
  parts.alternatives.replaceChildren(...word.signs.map((sign) => alternative(word, sign)));
  parts.entry.replaceChildren("In the dictionary: ", wordLink(word.gloss));
}

function remove(count) {
  for (const word of words.splice(-count)) word.chip.remove();
  select(words.at(-1));
}

signscribe.camera(parts.camera, {
  label: "Start the camera",
  purpose: "transcript",
  onSign(segment) {
    const last = words.at(-1);
    if (segment.start < last?.end) {
      // The last sign has turned out to be longer, and may now be another word.
      if (segment.gloss !== last.signs[0].gloss) remove(1);
      else {
        label(Object.assign(last, segment, { gloss: last.gloss }));
        return last === selected && select(last);
      }
    }
    const chip = make("button", { className: "chip", onclick: () => select(word) });
    const word = { ...segment, chip };
    const correcting = selected && selected !== words.at(-1);
    words.push(word);
    label(word);
    parts.transcript.append(chip);
    if (!correcting) select(word);
  },
});

parts.undo.onclick = () => remove(1);
parts.clear.onclick = () => remove(words.length);
parts.copy.onclick = async () => {
  try {
    await navigator.clipboard.writeText(text());
    say(parts.status, "Copied.");
  } catch {
    say(parts.status, `The browser did not allow copying. The text is: ${text()}`, "problem");
  }
};

window.speechSynthesis?.getVoices(); // some browsers start to list them only when asked
parts.speak.onclick = () => {
  // Other voices would send the transcript to the browser's maker.
  const voices = window.speechSynthesis?.getVoices() ?? [];
  const voice = voices.find(({ localService, lang }) => localService && lang.startsWith("en"));
  if (!voice) return say(parts.status, "This device has no English voice of its own.", "problem");
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text()), { voice }));
  say(parts.status, `Spoken aloud: “${text()}”`);
};
select(null);
