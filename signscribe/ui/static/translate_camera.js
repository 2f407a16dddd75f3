// The shared camera shows the skeleton and hints. What it films is recorded and sent when it stops.
const MAX_SECONDS = 60;
const BITS_A_SECOND = 1_200_000; // so that the longest recording fits in one request
const { camera: place } = signscribe.parts(element);

const camera = signscribe.camera(place, {
  label: "Or record up to a minute",
  purpose: "recognize",
  folded: true,
  onSign: () => {},
});

async function send(recording) {
  signscribe.emit("translate", { waiting: true });
  const reader = new FileReader();
  reader.readAsDataURL(recording);
  await new Promise((done) => (reader.onloadend = done));
  const video = reader.result.split("base64,")[1];
  signscribe.emit("translate", await signscribe.ask("translate_recording", { video }, server));
}

// It fires once for each time that the camera is turned on.
place.querySelector("video").addEventListener("loadeddata", ({ target }) => {
  const recorder = new MediaRecorder(target.srcObject, { videoBitsPerSecond: BITS_A_SECOND });
  const limit = setTimeout(() => camera.stop(`A recording ends after ${MAX_SECONDS} seconds.`), MAX_SECONDS * 1000);
  recorder.ondataavailable = ({ data }) => {
    clearTimeout(limit);
    send(data);
  };
  recorder.start();
  signscribe.emit("translate", { recording: true });
});
