// The address decides between the front door and a room.
import { openFrontDoor } from "./door.js";
import { chooseLanguage } from "./header.js";
import { visitor } from "./memory.js";
import { visitRoom } from "./room.js";

const room = location.pathname.match(/^\/room\/(\w+)/)?.[1];
visitor(); // The secret is made now, before two tabs could each make their own.
chooseLanguage();
if (room) visitRoom(room);
else openFrontDoor();

// A page that the Back button brings out of the browser's cache would show an old state.
addEventListener("pageshow", (event) => event.persisted && location.reload());
