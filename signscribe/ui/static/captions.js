const { make, percent, say, wordLink } = signscribe;
const parts = signscribe.parts(element);
let chosen = null; // the visitor's own file, which plays here without being fetched back
let urls = [];

for (const type of ["change", "drop"]) {
  const remember = ({ target, dataTransfer }) => {
    if (target.closest?.("#transcribe-upload")) chosen = (dataTransfer ?? target).files?.[0] ?? chosen;
  };
  document.addEventListener(type, remember, true);
}

function row({ start, gloss, score, confident }) {
  const clock = `${Math.floor(start / 60)}:${(start % 60).toFixed(1).padStart(4, "0")}`;
  const onclick = () => {
    parts.video.currentTime = start;
    parts.video.play();
  };
  const jump = make("button", { className: "button", title: "Play from here", onclick }, clock);
  const sureness = `${confident ? "" : "not sure, "}${percent(score)}`;
  return make("li", {}, jump, wordLink(gloss), make("span", { className: "note" }, sureness));
}

function show({ segments, subtitles, preview }) {
  urls.forEach(URL.revokeObjectURL);
  urls = [chosen ?? new Blob(), new Blob([subtitles.vtt], { type: "text/vtt" })].map(URL.createObjectURL);
  const track = make("track", { src: urls[1], srclang: "en", label: "Signs", default: true });
  parts.video.src = preview ?? urls[0];
  parts.video.replaceChildren(track);
  track.track.mode = "showing";
  parts.words.replaceChildren(...segments.map(row));
  const name = chosen?.name.replace(/\.[^.]*$/, "") || "signs";
  for (const kind of ["srt", "vtt"])
    parts[kind].onclick = () => signscribe.download(`${name}.${kind}`, subtitles[kind]);
}

const signs = (count) => `${count} sign${count === 1 ? "" : "s"}`;

signscribe.on("transcribe", (message) => {
  const { waiting, error, progress = 0, found, segments } = message;
  if (!waiting && parts.working.hidden) return; // it was cancelled
  parts.working.hidden = Boolean(error || segments);
  parts.result.hidden = !segments;
  parts.bar.value = progress;
  if (waiting) parts.video.pause();
  if (segments) show(message);
  if (error) say(parts.status, error, "problem");
  else if (waiting) say(parts.status, "Waiting for its turn…");
  else if (segments) say(parts.status, segments.length ? `Found ${signs(segments.length)}.` : "Nobody is signing in this video.");
  else say(parts.status, `${Math.floor(progress * 100)}% read, ${signs(found)} so far…`);
});

parts.cancel.onclick = () => {
  signscribe.cancel("transcribe");
  trigger("stop");
};
