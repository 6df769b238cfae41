// A stand-in for the parts of Google Apps Script that Misstep's script uses. It runs the script until that says it is
// done, and then once more. Its clock moves only when Google is called.
const {script, secondsACall, killedAtCall} = JSON.parse(require("fs").readFileSync(0, "utf8"));
const forms = [];
const properties = {};
const log = [];
let [calls, longestSeconds, runs] = [0, 0, 0];

/** An object whose methods each take time. Any that `methods` lacks is a setter, which records its argument. */
function service(record, methods = {}) {
  const proxy = new Proxy({}, {
    get: (_, name) => (...args) => {
      if (++calls === killedAtCall) throw "killed";
      if (name in methods) return methods[name](...args);
      record[name] = args[0];
      return proxy;
    },
  });
  return proxy;
}

function open(id) {
  const form = forms[id - 1];
  const add = () => service(form.items[form.items.push({}) - 1], {createChoice: (...choice) => choice});
  return service(form, {
    getId: () => String(id),
    getItems: () => [...form.items],
    deleteItem: (place) => form.items.splice(place, 1),
    getPublishedUrl: () => "a link",
    getEditUrl: () => "a link",
    addTextItem: add,
    addImageItem: add,
    addMultipleChoiceItem: add,
  });
}

const google = {
  FormApp: service({}, {
    create: (title, published = false) => open(forms.push({title, published, items: []})),
    openById: open,
    createFeedback: () => ({setText: (text) => ({build: () => text})}),
  }),
  PropertiesService: {
    getScriptProperties: () => ({getProperty: (key) => properties[key], setProperty: (key, value) => (properties[key] = value)}),
  },
  Utilities: {newBlob: (data) => data, base64Decode: (data) => data},
  Logger: {log: (line) => log.push(line)},
  Date: {now: () => calls * secondsACall * 1000},
};

while (log.filter((line) => line === "Every form is ready.").length < 2 && runs < 50) {
  const before = calls;
  runs += 1;
  try {
    require("vm").runInNewContext(script + "buildQuizzes()", {...google});
  } catch (error) {
    if (error !== "killed") throw error;
  }
  longestSeconds = Math.max(longestSeconds, (calls - before) * secondsACall);
}
console.log(JSON.stringify({forms, runs, longestSeconds}));
