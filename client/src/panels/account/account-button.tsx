import { useSignal } from "@preact/signals";
import { createPortal, type JSX } from "preact";
import { account } from "../../app/account";
import { Icon } from "../icon";
import { AccountDialog } from "./account-dialog";

/** For pages outside rooms. In a room the dialog is an action. */
export function AccountButton(): JSX.Element {
  const isOpen = useSignal(false);
  const show = (shown: boolean) => (): void => {
    isOpen.value = shown;
  };
  return (
    <>
      <button type="button" class="button account-button" onClick={show(true)}>
        <Icon name={account.value?.name ? "check" : "passkey"} />
        <span>Account</span>
      </button>
      {isOpen.value && createPortal(<AccountDialog closed={show(false)} />, document.body)}
    </>
  );
}
