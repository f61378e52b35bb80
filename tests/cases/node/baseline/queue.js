export class Queue {
  #jobs = [];

  push(name, priority = 0) {
    this.#jobs.push({ name, priority });
    this.#jobs.sort((a, b) => b.priority - a.priority);
  }

  pop() {
    return this.#jobs.shift()?.name;
  }

  async drain(work) {
    const names = this.#jobs.splice(0).map((job) => job.name);
    return Promise.all(names.map(work));
  }
}

export function backoff(attempt) {
  return Math.min(2 ** attempt, 60);
}
