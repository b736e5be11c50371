/** Gives each thread the next of `count` tasks as soon as it is free. After a failure, no more are begun. */
export async function shareOut<Thread>(
  threads: Thread[],
  count: number,
  task: (thread: Thread, index: number) => Promise<void>,
): Promise<void> {
  let next = 0;
  const work = async (thread: Thread): Promise<void> => {
    try {
      while (next < count) await task(thread, next++);
    } finally {
      next = count;
    }
  };
  await Promise.all(threads.map(work));
}
