// Builds self-marking Google Forms. Made by Misstep.
//
// 1. Open https://script.google.com and start a new project.
// 2. Replace its code with this file, save, and run `buildQuizzes`.
// 3. The execution log lists the link to each version.

/** @typedef {{data: string, type: string, description: string}} QuizPicture */
/** @typedef {{title: string, pictures: QuizPicture[], options: string[], key: number, feedback: string}} QuizQuestion */

function buildQuizzes() {
  for (const quiz of QUIZZES) {
    const form = FormApp.create(quiz.title).setIsQuiz(true).setShuffleQuestions(false);
    form.setDescription("Sheet " + quiz.code);
    form.addTextItem().setTitle("Your name").setRequired(true);
    for (const question of quiz.questions) {
      addQuestion_(form, question);
    }
    Logger.log("%s: students open %s; you edit at %s", quiz.title, form.getPublishedUrl(), form.getEditUrl());
  }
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

/** @type {{title: string, code: string, questions: QuizQuestion[]}[]} */
