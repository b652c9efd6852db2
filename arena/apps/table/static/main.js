// The address decides between the front door and a room.
import { openFrontDoor } from "./door.js";
import { chooseLanguage, drawHeader } from "./header.js";
import { drawClosedDoor } from "./lobby.js";
import { visitor } from "./memory.js";
import { setScreen } from "./page.js";
import { visitRoom } from "./room.js";

const room = location.pathname.match(/^\/room\/(\w+)$/)?.[1];
visitor(); // The secret is made now, before two tabs could each make their own.
chooseLanguage();
if (room) visitRoom(room);
else if (location.pathname === "/") openFrontDoor();
else {
  setScreen(() => {
    drawHeader();
    drawClosedDoor("no_page");
  });
}

// A page that the Back button brings out of the browser's cache would show an old state.
addEventListener("pageshow", (event) => event.persisted && location.reload());
