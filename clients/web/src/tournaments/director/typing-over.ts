type BoxEvent = Event & { currentTarget: HTMLInputElement };

/** Props for a box that selects its text when it gets the focus, so that typing replaces it. */
export const typingOver = {
  onFocus: (event: BoxEvent) => event.currentTarget.select(),
  // After the focus event, WebKit would drop the selection and put the caret where the tap was.
  onMouseDown(event: BoxEvent) {
    if (document.activeElement === event.currentTarget) return;
    event.preventDefault();
    event.currentTarget.focus();
  },
};
