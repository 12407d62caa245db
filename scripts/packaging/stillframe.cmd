@echo off
rem The stillframe command of the Windows package: its own binary, standing in for Node.
setlocal
set ELECTRON_RUN_AS_NODE=1

rem It writes UTF-8, so the console is set to that meanwhile. Some languages put a full stop after the number.
set STILLFRAME_CODE_PAGE=
for /f "tokens=2 delims=:." %%p in ('%SystemRoot%\System32\chcp.com 2^>nul ^<nul') do set STILLFRAME_CODE_PAGE=%%p
if defined STILLFRAME_CODE_PAGE "%SystemRoot%\System32\chcp.com" 65001 >nul <nul

"%~dp0..\Stillframe.exe" "%~dp0..\resources\app.asar\bin\stillframe.js" %*
set STILLFRAME_STATUS=%errorlevel%

if defined STILLFRAME_CODE_PAGE "%SystemRoot%\System32\chcp.com" %STILLFRAME_CODE_PAGE% >nul <nul
exit /b %STILLFRAME_STATUS%
