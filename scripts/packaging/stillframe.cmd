@echo off
rem The stillframe command of the Windows package: its own binary, standing in for Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Stillframe.exe" "%~dp0..\resources\app.asar\bin\stillframe.js" %*
exit /b %errorlevel%
