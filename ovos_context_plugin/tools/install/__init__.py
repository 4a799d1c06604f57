"""Setting the plugin up on a device, and finding what is wrong with one."""
