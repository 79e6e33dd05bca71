import type { Table } from "./table";

export const mayEdit = ({ room }: Table): boolean => room.mayEdit.value;

/** Only edits wait for the server to return. Whatever else an editor asks of it needs it now. */
export const mayAsk = ({ room }: Table): boolean => room.mayEdit.value && room.online.value;
