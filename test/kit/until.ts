/** Waits for something that happens soon but at no fixed moment. */
export async function until(condition: () => unknown) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 2000) throw new Error(`Never became true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}
