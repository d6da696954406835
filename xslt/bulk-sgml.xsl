<!-- USPTO's weekly grants of 2001 to 2004. The numbered elements are those of WIPO's standard ST.32. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    exclude-result-prefixes="p">
  <xsl:import href="shared/uspto.xsl"/>

  <xsl:template match="/PATDOC">
    <page>
      <patent>
        <xsl:apply-templates select="SDOBI"/>
        <xsl:for-each select="SDOAB/BTEXT"><abstract><xsl:apply-templates/></abstract></xsl:for-each>
        <xsl:for-each select="SDOCL/CL/CLM"><claim><xsl:apply-templates/></claim></xsl:for-each>
        <xsl:if test="$descriptions"><description><xsl:value-of select="SDODE"/></description></xsl:if>
      </patent>
    </page>
  </xsl:template>

  <xsl:template match="PARA | CLMSTEP | entry"><xsl:text> </xsl:text><xsl:apply-templates/></xsl:template>

  <xsl:template match="SDOBI">
    <number><xsl:value-of select="concat(B100/B110, B100/B130)"/></number>
    <published><xsl:value-of select="B100/B140"/></published>
    <title><xsl:value-of select="B500/B540"/></title>
    <application><xsl:value-of select="B200/B210"/></application>
    <filed><xsl:value-of select="B200/B220"/></filed>
    <priority><xsl:value-of select="B200/B220"/></priority>

    <xsl:for-each select="B300">
      <priority-application><xsl:value-of select="p:number(B330, B310)"/></priority-application>
      <priority><xsl:value-of select="B320"/></priority>
    </xsl:for-each>
    <!-- Parents, provisionals, and the PCT filing -->
    <xsl:for-each select="B600//PDOC/DOC | B600/B680US/DOC | B800/B860/B861/DOC">
      <priority-application><xsl:value-of select="p:us-application(DNUM)"/></priority-application>
      <priority><xsl:value-of select="DATE"/></priority>
    </xsl:for-each>

    <xsl:for-each select="B700/B720/B721/PARTY-US/NAM">
      <inventor><xsl:call-template name="name"/></inventor>
    </xsl:for-each>
    <xsl:for-each select="B700/B730/B731/PARTY-US/NAM">
      <assignee><xsl:call-template name="name"/></assignee>
    </xsl:for-each>
    <xsl:apply-templates select="B500/B510/B511/PDAT | B500/B510/B512/PDAT" mode="ipc"/>
    <xsl:for-each select="B500/B560/B561/PCIT/DOC">
      <cited><xsl:value-of select="concat(p:number(CTRY, DNUM), KIND[. != '00'])"/></cited>
    </xsl:for-each>
  </xsl:template>

  <xsl:template name="name"><xsl:value-of select="concat(ONM, ' ', FNM, ' ', SNM, ' ', SFX)"/></xsl:template>
</xsl:stylesheet>
