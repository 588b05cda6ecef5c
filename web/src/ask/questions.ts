// Each question, with the fields that it alone has.

import { checkbox, field, html, select } from "../dom.ts";
import type { Task } from "../library/protocol.ts";

export const BOARDS_PER_PAGE = 12;

export interface Question {
  name: string;
  about: string;
  fields: HTMLElement[];
  task: () => Task;
}

/** Only a list has more than one page. */
export function onPage(task: Task, page: number): Task {
  return typeof task === "object" && "list" in task ? { list: { ...task.list, skip: page * task.list.take } } : task;
}

export function questions(): [Question, ...Question[]] {
  const plain = (name: string, task: Task, about: string): Question => ({ name, about, fields: [], task: () => task });
  const by = html("input", { placeholder: "such as count(Q)", spellcheck: false, autocapitalize: "off" });
  const [countClassesField, countClasses] = checkbox("Count the classes too", true);
  const [listClassesField, listClasses] = checkbox("One board of each class", false);
  const ranges = html("input", {
    placeholder: "such as n=4..10",
    required: true,
    spellcheck: false,
    autocapitalize: "off",
  });
  const measure = select([
    ["total", "number of solutions"],
    ["fundamental", "number of classes"],
    ["optimum", "optimum"],
  ]);
  return [
    plain("Solve", "solve", "Finds a solution, or the best one, with a search that proves it the best."),
    {
      name: "Count",
      about: "Counts the solutions, or the best ones. A class is a solution with its turns and reflections.",
      fields: [field("by the value of", by), countClassesField],
      task: () => ({ count: { by: by.value, classes: countClasses.checked } }),
    },
    {
      name: "List",
      about: `Shows the solutions, ${BOARDS_PER_PAGE} at a time.`,
      fields: [listClassesField],
      task: () => ({ list: { skip: 0, take: BOARDS_PER_PAGE, classes: listClasses.checked } }),
    },
    plain("Unique", "unique", "Finds a solution, and then a second one or that there is none."),
    plain("Facts", { facts: null }, "Shows what each square holds in every solution, and what it may hold."),
    plain("Explain", "explain", "If there is no solution, finds a few rules that cannot all hold."),
    plain("Check", "check", "Works out each claim in the model’s text, and compares."),
    {
      name: "Sweep",
      about: "Answers for a range of a parameter, and looks for a formula.",
      fields: [field("ranges", ranges), field("term", measure)],
      task: () => ({ sweep: { ranges: ranges.value, measure: measure.value } }),
    },
  ];
}
