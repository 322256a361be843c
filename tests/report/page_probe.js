// What the scripts of page_test.cpp may call.
const said = [];
const say = (...words) => said.push(words.join(" "));
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const texts = (selector, root) => all(selector, root).map((node) => node.textContent);

// Sets filters as a user would, and gives the names of the rows that are left.
function filtered(values) {
  const form = document.getElementById("filters");
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  form.dispatchEvent(new Event("input"));
  return texts(".case .name");
}
