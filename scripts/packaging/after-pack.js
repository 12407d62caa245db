// electron-builder's last step before it signs the app and wraps it in packages.
import { FuseV1Options, FuseVersion } from '@electron/fuses';
import { chmodSync, copyFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';

/** @param {import('electron-builder').AfterPackContext} context */
export default async function afterPack(context) {
  // electron-builder's own setting would look for the binary after it has been renamed.
  await context.packager.addElectronFuses(context, {
    version: FuseVersion.V1,
    resetAdHocDarwinSignature: context.electronPlatformName === 'darwin',
    // Stays on so that the packaged binary can be the command line's Node.
    [FuseV1Options.RunAsNode]: true,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: false,
    [FuseV1Options.EnableNodeCliInspectArguments]: false,
    [FuseV1Options.OnlyLoadAppFromAsar]: true,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: true,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: false,
  });
  if (context.electronPlatformName !== 'linux') return;

  // The deb's link on PATH, the AppImage and the desktop entry all lead to this name, so the command takes it.
  const command = join(context.appOutDir, 'stillframe');
  renameSync(command, `${command}-app`);
  copyFileSync(join(import.meta.dirname, 'stillframe.sh'), command);
  chmodSync(command, 0o755);
}
