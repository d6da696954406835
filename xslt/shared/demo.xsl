<!-- The demo's fictional office writes a patent the same way in a list and on its own page. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="article">
    <patent>
      <number><xsl:value-of select="a"/></number>
      <title><xsl:value-of select="h2"/></title>
      <abstract><xsl:value-of select="p"/></abstract>
      <xsl:for-each select="dl/dd"><xsl:element name="{@class}"><xsl:value-of select="."/></xsl:element></xsl:for-each>
    </patent>
  </xsl:template>
</xsl:stylesheet>
