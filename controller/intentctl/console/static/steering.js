// An Intent's page follows the cluster, but its commands are about the Intent that the user read:
// the one that was loaded, as changed by their own commands. See templates/intent/frame.html.

const byId = (id) => document.getElementById(id);

document.addEventListener("formdata", ({ target, formData }) => {
  if (!target.matches("[data-steers]")) return;
  formData.set("uid", byId("read").dataset.uid);
  if (!formData.has("generation")) formData.set("generation", byId("read").dataset.generation);
});

document.addEventListener("form:answered", ({ detail: { body, answer } }) => {
  const read = byId("read")?.dataset;
  if (read?.generation === body.get("generation")) read.generation = answer.generation;
});

document.addEventListener("page:shown", () => {
  if (!byId("read")) return;
  const [read, now] = [byId("read").dataset, byId("summary").dataset];
  const remade = read.uid !== now.uid;
  const moved = remade || +now.generation > +read.generation;
  byId("read").hidden = !moved;
  for (const button of document.querySelectorAll("[data-steers] button")) {
    button.disabled = button.form.id === "pause" ? remade : moved;
  }
});

document.addEventListener("click", ({ target }) => target.id === "reload" && location.reload());
