/** The number of the one client on a side panel's link. */
export const PANEL_CLIENT = 1;
