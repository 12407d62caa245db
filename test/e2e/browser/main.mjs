// Chromium with none of Stillframe's protections, showing the file that is its last argument.
import { app, BrowserWindow } from 'electron';

app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
app.setPath('userData', process.env.STILLFRAME_HOME);
void app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1200, height: 900 }).loadFile(process.argv.at(-1)));
