// How many sentences an item shows on each sheet. That follows from the task of the first part that has the sheet.

export class SheetSizes {
  // `byTask` has the least and the most for each task.
  constructor(byTask, document) {
    this.byTask = byTask;
    this.tasks = new Map(); // by a contrast's name, or the key of a list of items
    this.learn(document);
  }

  learn({ task, parts }) {
    this.mainTask = task;
    for (const part of parts.toReversed()) {
      for (const name of part.contents ?? []) this.tasks.set(name, part.task);
    }
  }

  // The server's parts follow the renaming once it is saved. The old name is kept for Undo.
  rename(from, to) {
    this.tasks.set(to, this.tasks.get(from));
  }

  of(name) {
    return this.byTask[this.tasks.get(name) || this.mainTask];
  }
}
