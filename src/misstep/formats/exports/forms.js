// Builds self-marking Google Forms. Made by Misstep.
//
// 1. Open https://script.google.com and start a new project.
// 2. Replace its code with this file, save, and run `buildQuizzes`.
// 3. The execution log lists the link to each version. If it asks you to, run `buildQuizzes` again.
//
// Google stops a script after six minutes. This one remembers its forms, so it carries on where it stopped and makes
// none twice. To make them all afresh, start another project.

/** @typedef {{data: string, type: string, description: string}} QuizPicture */
/** @typedef {{title: string, pictures: QuizPicture[], options: string[], key: number, feedback: string}} QuizQuestion */
/** @typedef {{id: string, title: string, code: string, questions: QuizQuestion[]}} Quiz */
/** @typedef {{form?: string, links?: string}} Progress */

const WORKING_MILLISECONDS = 5 * 60 * 1000;

function buildQuizzes() {
  const deadline = Date.now() + WORKING_MILLISECONDS;
  const store = PropertiesService.getScriptProperties();
  for (const [finished, quiz] of QUIZZES.entries()) {
    /** @type {Progress} */
    const progress = JSON.parse(store.getProperty(quiz.id) || "{}");
    if (!progress.links && Date.now() < deadline) {
      build_(quiz, progress, deadline, () => store.setProperty(quiz.id, JSON.stringify(progress)));
    }
    if (!progress.links) {
      Logger.log(`${finished} of ${QUIZZES.length} forms are ready. Run buildQuizzes again to make the rest.`);
      return;
    }
    Logger.log("%s: %s", quiz.title, progress.links);
  }
  Logger.log("Every form is ready.");
}

/**
 * Builds as much of a form as there is time for. `progress` gets its links once it is whole.
 * @param {Quiz} quiz
 * @param {Progress} progress
 * @param {number} deadline
 * @param {() => void} save
 */
function build_(quiz, progress, deadline, save) {
  // Without `true`, a new form may be unpublished, and then its link takes no answers.
  // @ts-ignore: the type definitions lack that argument.
  const form = progress.form ? FormApp.openById(progress.form) : FormApp.create(quiz.title, true);
  const kept = progress.form ? keepWholeQuestions_(form, quiz) : 0;
  progress.form = form.getId();
  save();
  if (kept === 0) {
    form.setIsQuiz(true).setShuffleQuestions(false).setDescription("Sheet " + quiz.code);
    form.addTextItem().setTitle("Your name").setRequired(true);
  }
  for (const question of quiz.questions.slice(kept)) {
    if (Date.now() >= deadline) {
      return;
    }
    addQuestion_(form, question);
  }
  progress.links = `students open ${form.getPublishedUrl()}; you edit at ${form.getEditUrl()}`;
  save();
}

/**
 * Deletes the last question that an earlier run reached, since it may be unfinished. Returns how many are left.
 * @param {GoogleAppsScript.Forms.Form} form
 * @param {Quiz} quiz
 */
function keepWholeQuestions_(form, quiz) {
  const itemCount = form.getItems().length;
  let questions = 0;
  let items = 1; // The first item asks for the student's name.
  for (const question of quiz.questions) {
    if (items + question.pictures.length + 1 >= itemCount) {
      break;
    }
    items += question.pictures.length + 1;
    questions += 1;
  }
  for (let place = itemCount - 1; place >= (questions ? items : 0); place -= 1) {
    form.deleteItem(place);
  }
  return questions;
}

/**
 * @param {GoogleAppsScript.Forms.Form} form
 * @param {QuizQuestion} question
 */
function addQuestion_(form, question) {
  for (const picture of question.pictures) {
    const image = Utilities.newBlob(Utilities.base64Decode(picture.data), picture.type);
    form.addImageItem().setImage(image).setTitle(picture.description);
  }
  const item = form.addMultipleChoiceItem().setTitle(question.title).setPoints(1);
  item.setChoices(question.options.map((text, place) => item.createChoice(text, place === question.key)));
  item.setFeedbackForIncorrect(FormApp.createFeedback().setText(question.feedback).build());
}

/** @type {Quiz[]} */
