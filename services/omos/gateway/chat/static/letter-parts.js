// All that letters.js loads late: the files whose names begin with "letter-".

import { addIcons } from "./letter-icons.js";
import { setUpTray } from "./letter-tray.js";
import { setUpUploads } from "./letter-uploads.js";
import { showReading } from "./letter-waiting.js";

export { chooseFiles } from "./letter-choice.js";
export { pickedIds } from "./letter-files.js";
export { sentFiles } from "./letter-pictures.js";
export { reading, spoken } from "./letter-reading.js";
export { unsentFiles } from "./letter-tray.js";
export { sendWithFiles } from "./letter-uploads.js";
export { awaitsOnlyFiles } from "./letter-waiting.js";

addIcons();
setUpTray();
setUpUploads();
showReading();
