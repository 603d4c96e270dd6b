let mockedMobile: boolean | undefined;

/** Makes `isMobile` give this answer, or with undefined its own again. */
export function mockIsMobile(value: boolean | undefined): void {
  mockedMobile = value;
}

/** Says whether the program runs on a phone or tablet. */
export function isMobile(nav: Navigator | undefined = globalThis.navigator): boolean {
  if (mockedMobile !== undefined) return mockedMobile;
  const hints = (nav as {userAgentData?: {mobile: boolean}} | undefined)?.userAgentData;
  return (
    nav?.product === 'ReactNative' ||
    hints?.mobile === true ||
    /Mobi|Android|iPad|iPod/i.test(nav?.userAgent ?? '')
  );
}

/** Says whether the program runs in a page or one of its workers. */
export function isBrowser(): boolean {
  return globalThis.window?.document != null || 'WorkerGlobalScope' in globalThis;
}
