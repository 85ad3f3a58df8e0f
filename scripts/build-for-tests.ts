export async function setup(): Promise<void> {
  await import("./build.ts");
}
