// The webcam, with its skeleton and hints. One frame is on its way at a time, so none queue up.
const JPEG_QUALITY = 0.8;
const CAMERA_PROBLEMS = {
  NotAllowedError: "The camera is blocked. Allow it in the browser's address bar, and try again.",
  NotFoundError: "No camera was found.",
  NotReadableError: "Another program is using the camera.",
  TypeError: "Browsers allow the camera only on localhost or over HTTPS.",
};

// Fills `element`. `onSign` gets each sign that is seen, and the token of the camera that saw it.
signscribe.camera = (element, { label, purpose, onSign, onChange = () => {}, folded = false }) => {
  const { ask, make, say } = signscribe;
  const video = make("video", { muted: true, playsInline: true, className: "mirrored" });
  const canvas = make("canvas", { height: 480, className: "mirrored" });
  const hint = make("p", { className: "hint", role: "status" });
  const stage = make("div", { className: "stage" }, video, canvas, hint);
  const button = make("button", { className: "button main", onclick: () => (run ? stop() : start()) });
  const problem = make("p", { role: "alert" });
  const controls = make("div", { className: "row" }, button);
  element.append(...(folded ? [controls, stage] : [stage, controls]), problem);
  const still = make("canvas");
  let run = null; // while the camera is on

  function show(error = "") {
    button.textContent = run ? "Stop the camera" : label;
    stage.hidden = folded && !run;
    say(hint, run ? "Starting the camera…" : "The camera is off.");
    say(problem, error, "problem");
    canvas.getContext("2d").reset();
  }

  function hangUp(ended) {
    if (ended.camera) ask("close", { camera: ended.camera });
    ended.camera = null;
  }

  function stop(error) {
    if (!run) return;
    run.stream?.getTracks().forEach((track) => track.stop());
    hangUp(run);
    run = video.srcObject = null;
    show(error);
    onChange(false);
  }

  async function start() {
    if (run) return;
    signscribe.emit("camera starts");
    const mine = (run = {});
    show();
    onChange(true);
    try {
      const wanted = { width: 640, height: 480, facingMode: "user" };
      mine.stream = await navigator.mediaDevices.getUserMedia({ video: wanted });
      if (run !== mine) return mine.stream.getTracks().forEach((track) => track.stop());
      mine.stream.getVideoTracks()[0].onended = () => stop("The camera was disconnected.");
      video.srcObject = mine.stream;
      await video.play();
    } catch (error) {
      return run === mine && stop(CAMERA_PROBLEMS[error.name] ?? "The camera could not start.");
    }
    while (run === mine) {
      if (!element.offsetParent) return stop(); // another tab was chosen
      const began = performance.now();
      const { error } = await (mine.camera && !mine.stale ? sendFrame(mine, began) : connect(mine));
      if (run !== mine) return hangUp(mine);
      if (error) return stop(error);
      await new Promise((wake) => setTimeout(wake, began + 1000 / mine.fps - performance.now()));
    }
  }

  async function connect(mine) {
    hangUp(mine);
    mine.stale = false;
    const opened = await ask("open_camera", { purpose, ...signscribe.choices() });
    return Object.assign(mine, opened);
  }

  async function sendFrame(mine, now) {
    const scale = Math.min(1, mine.side / Math.max(video.videoWidth, video.videoHeight));
    still.width = Math.round(video.videoWidth * scale);
    still.height = Math.round(video.videoHeight * scale);
    still.getContext("2d", { willReadFrequently: true }).drawImage(video, 0, 0, still.width, still.height);
    const picture = still.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1];
    const { camera } = mine;
    const reply = await ask("see", { camera, picture, time: now / 1000 });
    if (reply.expired) mine.stale = true;
    if (run !== mine || !reply.points) return reply;
    signscribe.drawSkeleton(canvas, video, reply.points);
    say(hint, reply.hint);
    for (const segment of reply.segments) await onSign(segment, camera);
    return reply;
  }

  signscribe.on("camera starts", () => stop());
  signscribe.on("choice", () => run && (run.stale = true));
  show();
  return { start, stop };
};

// Shows whether an attempt matched `word`, and returns that.
signscribe.judge = async (node, word, camera) => {
  const reply = await signscribe.ask("check", { word, camera });
  const { error, matched, furthest, advice, signs } = reply;
  if (error) signscribe.say(node, error, "problem");
  else if (matched) signscribe.say(node, `✓ That matches “${word}”.`, "good");
  else {
    const text = `Not yet: that looked like “${signs[0].gloss}”. The ${furthest} was furthest off.`;
    signscribe.say(node, `${text} ${advice}`, "problem");
  }
  node.animate([{ opacity: 0 }, { opacity: 1 }], 400); // the same verdict twice still shows
  return matched;
};
